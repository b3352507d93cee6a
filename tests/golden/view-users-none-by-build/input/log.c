int log_level;
