/* Rows for tests/threads.c. */
