"""What people answered, from any kind of export."""
