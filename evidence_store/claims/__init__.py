"""Claims, what bears on them, and which source governs."""
