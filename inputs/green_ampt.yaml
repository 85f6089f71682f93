# Steady rain on a level, walled plot of Green-Ampt soil. Water ponds after about 10 minutes.
domain: {bed: 0, cells: [4, 4], cell_size: 1}
rain: {rate: 50}
infiltration: {model: green_ampt, conductivity: 6.5, suction: 0.167, moisture_deficit: 0.34}
time: {end: 7200}
output: {series_every: 120}
