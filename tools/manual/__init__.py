"""What makes the manual: its generated pages, its pictures and its site. See CONTRIBUTING.md."""
