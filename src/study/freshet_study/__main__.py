from freshet_study.cli import main

raise SystemExit(main())
