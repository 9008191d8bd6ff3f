"""What the comparisons with other libraries share: the data, the learners, the timing and the tables."""
