"""Facts: what users load and decide. Nothing but the user removes them."""
