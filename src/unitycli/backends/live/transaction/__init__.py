"""One call's hold on the Editor and on the files. `states` tells how it works."""
