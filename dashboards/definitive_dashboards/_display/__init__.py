"""What every view needs: how names and values read, and which of them are masked."""
