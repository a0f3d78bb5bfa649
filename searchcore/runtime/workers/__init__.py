"""Running work in other processes: an ordered map over any executor, and a pool of our own."""
