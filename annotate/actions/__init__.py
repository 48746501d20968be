"""Every write of the app. Each public function is one transaction."""
