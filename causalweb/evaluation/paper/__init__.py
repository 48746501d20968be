"""One run that gives Tables 2 to 6 and Figures 2 to 5 of Luo et al. 2016 for a network."""
