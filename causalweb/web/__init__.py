"""What every page, route and command shares: templates, charts, downloads and errors."""
