"""The 16 features of one scale (Hackel, Wegner and Schindler 2016), in the order of their columns."""

COVARIANCE_FEATURES = {
    "eigenvalue_sum": "Sum of eigenvalues",
    "omnivariance": "Omnivariance",
    "eigenentropy": "Eigenentropy",
    "anisotropy": "Anisotropy",
    "planarity": "Planarity",
    "linearity": "Linearity",
    "surface_variation": "Surface variation",
    "sphericity": "Sphericity",
    "verticality": "Verticality",
}
MOMENT_FEATURES = {
    "moment_1_e1": "First moment, first axis",
    "moment_1_e2": "First moment, second axis",
    "moment_2_e1": "Second moment, first axis",
    "moment_2_e2": "Second moment, second axis",
}
CYLINDER_FEATURES = {
    "height_range": "Height range",
    "above_lowest": "Height above the lowest",
    "below_highest": "Depth below the highest",
}
SHAPE_FEATURES = {**COVARIANCE_FEATURES, **MOMENT_FEATURES, **CYLINDER_FEATURES}
