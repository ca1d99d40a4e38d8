"""Reproducing the published study "Minesweeper by the Numbers"."""
