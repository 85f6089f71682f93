# Which roughness best matches the surveyed flood marks of Merewether? docs/validation.md says where they are published.
repeats: 1
experiments:
  roughness:
    case: ../merewether.yaml
    sweep: {friction.coefficient.scale: [0.5, 0.75, 1, 1.5]}
    measured: ${FRESHET_DATA}/merewether/peak_levels.csv
