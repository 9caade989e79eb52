"""What the default judge shows its model of the evidence, and what it marks afterwards."""
