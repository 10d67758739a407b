"""The real tables that discovery is judged on: for each known labeling, the NMI to reach."""

TARGETS = {
    "stickfigures.csv.gz": {"label_upper_body": 0.95, "label_lower_body": 0.95},
    "fruit.csv": {"label_colour": 0.8},
    "penguins-raw.csv": {"Species": 0.8},
    "mice_protein.csv": {"Behavior": 0.75},
    "nrletters.csv.gz": {"label_letter": 0.9, "label_colour": 0.9, "label_corner": 0.9},
}
