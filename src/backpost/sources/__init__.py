"""Where replays come from: files, folders, zips, the game and ballchasing.com."""
