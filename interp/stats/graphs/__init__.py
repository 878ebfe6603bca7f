"""The numbers behind graphs: bins, boxes, smoothers, ellipses and contours."""
