"""A small story for the demo. Every page and response in it is made up."""
