This is no Java, and the build leaves it out.
