"""The workbench: check, compare, trace, batches and reports."""
