"""How clients share a server: whose turn is next, and who is refused for want of room."""
