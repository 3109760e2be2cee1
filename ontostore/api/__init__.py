"""The public functions and classes: the only place that joins the stages."""
