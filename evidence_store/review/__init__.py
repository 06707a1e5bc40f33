"""What a reviewer needs, gathered and rendered as HTML: reports, and the pages of the site."""
