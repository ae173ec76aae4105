"""Spreadsheets as people really save them, read and searched."""
