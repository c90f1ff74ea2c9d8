"""What files say of a tournament as a whole: the sites' summaries, and the buy-ins and places in hand histories."""
