"""Taking evidence in, from files and from the network."""
