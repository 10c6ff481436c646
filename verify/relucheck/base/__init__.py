"""What every other package needs: errors, limits on time and work, and the data of plots and tables."""
