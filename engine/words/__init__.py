"""What every stage needs to know about English words."""
