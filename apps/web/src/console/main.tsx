import { mount } from '../shared/mount';
import { App } from './app';
import './console.css';

mount(<App />);
