"""What If: the model beside itself with something switched off."""
