"""Rules and conditions, put together by clicks."""
