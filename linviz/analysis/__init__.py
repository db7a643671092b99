"""From a Scene to the numbers that plots, panels and exports show."""
