"""The Review tab: constraints as a domain expert reads them."""
