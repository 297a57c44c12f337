class Door { int width = 2; }
