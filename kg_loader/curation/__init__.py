"""What curators block, add and weigh: a log, and the overlay that it lays on every store."""
