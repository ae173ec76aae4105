"""Conversations that outlive the app: in its database, and as files."""
