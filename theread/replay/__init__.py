"""From events to rows, and the runners that commit them."""
