"""The Read: what did this opponent hold, and how sure can I be?"""
