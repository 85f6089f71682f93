"""Pictures of the results of Freshet."""
