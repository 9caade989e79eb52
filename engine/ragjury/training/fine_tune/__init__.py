"""Fine-tunes a light classifier for each of ARES's criteria."""
