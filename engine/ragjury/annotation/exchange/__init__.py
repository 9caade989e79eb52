"""Labels into a project and out of it: label files, offline packs and Label Studio."""
