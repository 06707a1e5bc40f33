"""`matrix`: statements against issuers or sources. Each cell is a claim held to its subject."""
