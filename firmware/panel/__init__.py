"""What the panel shows and what each button does there. Screens ask the game; they never test its name."""
