"""Line diagrams: choose an excerpt of a hierarchy, label it, lay it out, and write SVG, PNG or DOT."""
