"""Work that is too long for the event loop, on threads or on RQ workers."""
