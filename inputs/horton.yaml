# Steady rain on a level, walled plot whose capacity decays by Horton's law. Water ponds after about 13 minutes.
domain: {bed: 0, cells: [4, 4], cell_size: 1}
rain: {rate: 50}
infiltration: {model: horton, initial_rate: 100, final_rate: 10, decay: 0.001}
time: {end: 7200}
output: {series_every: 120}
