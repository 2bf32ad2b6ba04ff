"""Category-partition test design."""
