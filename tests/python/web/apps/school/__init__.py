"""Django, with and without its REST framework. Each line marked `crash` can raise."""
