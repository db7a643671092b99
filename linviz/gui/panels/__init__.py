"""The parts of the window around the canvas. They show a Result and ask for a new Scene."""
